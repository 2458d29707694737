package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/console"
)

type userCommand struct {
	Add    userAddCommand    `cmd:"" help:"Add a user, or give one a new password and role. The password is asked for, or read from standard input."`
	Remove userRemoveCommand `cmd:"" help:"Remove a user, who is signed out at once."`
	List   userListCommand   `cmd:"" help:"List the users."`
}

// usersDir is the data folder of a station, or of a hub if the file is a hub's.
func (f configFlag) usersDir() (string, error) {
	if config.IsHubs(f.Config) {
		hub, err := hubConfigFlag(f).load()
		if err != nil {
			return "", err
		}
		return string(hub.Hub.DataDir), nil
	}
	station, err := f.load()
	if err != nil {
		return "", err
	}
	return string(station.Station.DataDir), nil
}

type userAddCommand struct {
	Name       string   `arg:"" help:"The name to sign in with, which goes on reports."`
	Role       api.Role `enum:"operator,administrator" default:"operator" help:"operator or administrator."`
	configFlag `embed:""`
}

func (c *userAddCommand) Run(std streams) error {
	dataDir, err := c.usersDir()
	if err != nil {
		return err
	}
	password, err := askPassword(std)
	if err != nil {
		return err
	}
	user, err := console.NewUser(c.Name, c.Role, password)
	if err != nil {
		return usageError{err}
	}
	replaced, err := console.SetUser(dataDir, user)
	if err != nil {
		return err
	}
	if replaced {
		fmt.Fprintf(std.log, "%s has a new password.\n", printable(user.Name))
	}
	_, err = fmt.Fprintf(std.out, "%s may sign in as an %s.\n", printable(user.Name), user.Role)
	return err
}

// maxPasswordLine is in bytes, and more than any password that is accepted.
const maxPasswordLine = 1 << 10

// askPassword takes no flag, since other users of the machine can read those.
func askPassword(std streams) (string, error) {
	file, isFile := std.in.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		line, err := bufio.NewReader(io.LimitReader(std.in, maxPasswordLine)).ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimRight(line, "\r\n"), nil
	}
	var typed []string
	for _, prompt := range []string{"Password: ", "Once more: "} {
		fmt.Fprint(std.log, prompt)
		password, err := term.ReadPassword(int(file.Fd()))
		fmt.Fprintln(std.log)
		if err != nil {
			return "", err
		}
		typed = append(typed, string(password))
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ: try again")
	}
	return typed[0], nil
}

type userRemoveCommand struct {
	Name       string `arg:"" help:"The user's name."`
	configFlag `embed:""`
}

func (c *userRemoveCommand) Run() error {
	dataDir, err := c.usersDir()
	if err != nil {
		return err
	}
	return console.RemoveUser(dataDir, c.Name)
}

type userListCommand struct {
	configFlag `embed:""`
}

func (c *userListCommand) Run(std streams) error {
	dataDir, err := c.usersDir()
	if err != nil {
		return err
	}
	users, err := console.Users(dataDir)
	if err != nil {
		return err
	}
	for _, user := range users {
		fmt.Fprintf(std.out, "%-13s  %s\n", user.Role, printable(user.Name))
	}
	return nil
}
