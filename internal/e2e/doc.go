// Package e2e tests the built spectrad binary as its users run it, beside real
// outside programs such as Mosquitto. It has no code but its tests.
package e2e
