"""The trusted side: runs a submission's checks over the wire, and scores them."""
