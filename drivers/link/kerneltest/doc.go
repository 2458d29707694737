// Package kerneltest runs the USB transport and the Ocean driver on a real Linux
// kernel under QEMU. It has no code but its tests, which docs/instruments/ocean.md describes.
package kerneltest
