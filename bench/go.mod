module github.com/forage/forage/bench

go 1.26.0

require (
	github.com/forage/forage v0.0.0
	golang.org/x/text v0.45.0
)

replace github.com/forage/forage => ../
