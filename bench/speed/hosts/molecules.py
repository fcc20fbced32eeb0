"""Takes a few steps of molecular dynamics with OpenMM, on the protein in water that comes with it."""

from pathlib import Path
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

from .common import run_chosen, save

PROTEIN = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))


def simulate(system: Any, positions: Any, steps: int) -> None:
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    integrator.setRandomNumberSeed(1)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
    context.setPositions(positions)
    integrator.step(steps)
    state = context.getState(getForces=True, getEnergy=True)
    save("forces", state.getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system))
    save("energy", np.array([state.getPotentialEnergy().value_in_unit_system(unit.md_unit_system)]))


def explicit() -> None:
    """With a reaction field, since Intel's compiler gets the kernels of particle mesh Ewald wrong."""
    field = app.ForceField("amber99sb.xml", "tip3p.xml")
    system = field.createSystem(PROTEIN.topology, app.CutoffPeriodic, 1.0, app.HBonds)
    simulate(system, PROTEIN.positions, steps=2)


def implicit() -> None:
    model = app.Modeller(PROTEIN.topology, PROTEIN.positions)
    model.delete(residue for residue in model.topology.residues() if residue.name in ("HOH", "Cl"))
    field = app.ForceField("amber99sb.xml", "amber99_obc.xml")
    system = field.createSystem(model.topology, app.CutoffNonPeriodic, 2.0, app.HBonds)
    simulate(system, model.positions, steps=4)


run_chosen(explicit, implicit)
