//go:build !unix

package main

import "time"

// cpuTime is the clock here, which is the same on an idle machine, as the benchmark runs on one thread.
func cpuTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
