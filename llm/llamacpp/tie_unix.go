//go:build unix

package llamacpp

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// runTied runs cmd so that it dies with this process, however that ends.
//
// A shell waits on a pipe that only this process can write to, and kills its own
// process group, which cmd joins, when the pipe closes. The group also takes in
// whatever a wrapper script starts, and keeps the terminal's Ctrl-C from the model.
func runTied(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The kernel's signal comes when the starting thread ends, so that thread is held.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	signalled := killOnParentDeath(cmd.SysProcAttr)

	watchdog := exec.Command("/bin/sh", "-c", "trap '' HUP; read line; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err == nil {
		cmd.SysProcAttr.Pgid = watchdog.Process.Pid
		defer func() {
			pipe.Close()
			_ = watchdog.Wait() // it has killed itself
		}()
	} else if !signalled { // a container may have no shell
		return fmt.Errorf("start its watchdog: %w", err)
	}
	return cmd.Run()
}
