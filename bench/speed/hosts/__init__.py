"""Host programs. Each runs on the simulator and leaves what it computed in the folder `results`."""
