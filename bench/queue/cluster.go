//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// cluster is a PostgreSQL server of the trial's own.
type cluster struct {
	programs, dir, url, options string
}

func startCluster() (*cluster, error) {
	programs, err := exec.Command("pg_config", "--bindir").Output()
	if err != nil {
		return nil, fmt.Errorf("find PostgreSQL's programs: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	dir, err := asUser("mktemp", "-d")
	if err != nil {
		return nil, err
	}
	c := &cluster{
		programs: strings.TrimSpace(string(programs)),
		dir:      dir,
		url:      fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", port),
		options:  fmt.Sprintf("-h 127.0.0.1 -p %d -k %s", port, dir),
	}
	if _, err = asUser(filepath.Join(c.programs, "initdb"), "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N", "-D", dir); err == nil {
		err = c.control("start")
	}
	if err != nil {
		c.remove()
		return nil, err
	}
	return c, nil
}

// control starts, stops or restarts the server. It stops as in a crash, and recovers from its log.
func (c *cluster) control(action string) error {
	_, err := asUser(filepath.Join(c.programs, "pg_ctl"), "-D", c.dir, "-l", filepath.Join(c.dir, "log"), "-o", c.options, "-m", "immediate", "-w", action)
	return err
}

func (c *cluster) remove() {
	_ = c.control("stop")
	os.RemoveAll(c.dir)
}

// asUser runs a command, but not as root, which PostgreSQL refuses.
func asUser(command ...string) (string, error) {
	if os.Geteuid() == 0 {
		command = append([]string{"runuser", "-u", "postgres", "--"}, command...)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = "/"
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
