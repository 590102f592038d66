package models

import "cmp"

// Machine is what decides which models suit a computer.
type Machine struct {
	Memory int64 `json:"memory"` // bytes
	GPU    bool  `json:"gpu"`    // Apple silicon, or a card of NVIDIA's or AMD's
}

// Machine returns the computer that models are chosen for.
func (c *Catalog) Machine() Machine {
	if c.opts.Machine != (Machine{}) {
		return c.opts.Machine
	}
	return c.machine()
}

func thisMachine() Machine { return Machine{Memory: cmp.Or(memory(), 8<<30), GPU: hasGPU()} }

// holds reports whether a model of that size leaves room for its context and for other programs.
func (m Machine) holds(size int64) bool { return float64(size)*1.2 <= float64(m.Memory)*0.85 }
