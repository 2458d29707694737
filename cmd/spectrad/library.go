package main

type libraryCommand struct {
	Check libraryCheckCommand `cmd:"" help:"Find duplicates, dead scans, outliers and wrong labels, and say what to collect next."`
}
