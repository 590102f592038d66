//go:build unix && !linux

package llamacpp

import "syscall"

func killOnParentDeath(*syscall.SysProcAttr) bool { return false }
