package main

type stationCommands struct{}
