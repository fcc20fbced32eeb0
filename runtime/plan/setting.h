#pragma once

/* The values of CRULLER_PLANNING. */
enum planning { PLANNING_ON, PLANNING_OFF, PLANNING_ALWAYS };

enum planning read_planning_setting(void);
