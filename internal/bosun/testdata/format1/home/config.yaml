timezone: UTC
remote:
  enabled: true
backups:
  keep: 1
instances:
  radarr:
    url: http://127.0.0.1:38793
    api_key_file: secrets/radarr
  sonarr:
    url: http://127.0.0.1:38263
    api_key: 50aa1100c0ffee00d15ea5e000000001
