package health

var CheckWithin = checkWithin
