// Package endtoend holds the tests that run the built program, and those of the
// module as a whole.
package endtoend
