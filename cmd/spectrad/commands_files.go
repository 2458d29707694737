package main

type fileCommands struct{}
