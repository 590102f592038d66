package judge

var weights = [...]float64{-5, 1, 2, 2, 2, 1, -0.3, -0.5, -0.3, 0}

const (
	accept = 0.0
	reject = -2.0
)
