package llamacpp

import "syscall"

func killOnParentDeath(attr *syscall.SysProcAttr) bool {
	attr.Pdeathsig = syscall.SIGKILL
	return true
}
