package main

type simulationCommands struct{}
