# shellcheck shell=bash

check_drivers() {
    local vendors=/etc/OpenCL/vendors

    mkdir "$SCRATCH/vendors"
    cp "$BUILD_DIR$vendors/cruller.icd" $vendors/{intel,pocl}.icd "$SCRATCH/vendors"
    simulate env OCL_ICD_VENDORS="$SCRATCH/vendors" PYOPENCL_NO_CACHE=1 CRULLER_CACHE_MIB=0 POCL_KERNEL_CACHE=0 \
        "$PYTHON" utests/applications/drivers.py
}
