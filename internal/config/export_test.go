package config

// KnownApps is apps.All, which tests inside this package cannot import. TestMain sets it.
var KnownApps Apps
