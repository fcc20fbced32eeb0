"""Takes a few steps of molecular dynamics with OpenMM, on the protein that comes with it."""

from pathlib import Path

import numpy as np
import openmm
from openmm import app, unit

from .common import run_chosen, save

STEPS = 8


def implicit() -> None:
    protein = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    model = app.Modeller(protein.topology, protein.positions)
    model.delete(residue for residue in model.topology.residues() if residue.name in ("HOH", "Cl"))
    field = app.ForceField("amber99sb.xml", "amber99_obc.xml")
    system = field.createSystem(model.topology, app.CutoffNonPeriodic, nonbondedCutoff=2.0, constraints=app.HBonds)
    integrator = openmm.LangevinMiddleIntegrator(300 * unit.kelvin, 1 / unit.picosecond, 2 * unit.femtoseconds)
    integrator.setRandomNumberSeed(1)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
    context.setPositions(model.positions)
    integrator.step(STEPS)
    state = context.getState(getForces=True, getEnergy=True)
    save("forces", state.getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system))
    save("energy", np.array([state.getPotentialEnergy().value_in_unit_system(unit.md_unit_system)]))


run_chosen(implicit)
