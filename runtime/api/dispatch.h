/* The table through which the ICD loader calls the driver. */
#pragma once

/* For a device that lacks shared virtual memory, pipes and queues of its own, before it is offered. */
void dispatch_refuse_svm(void);
