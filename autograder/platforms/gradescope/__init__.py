"""The autograder for Gradescope: `packing` makes its zip, and `running` grades a submission."""
