# A MaintenancePolicy has no objects of its own.

def plan: empty;

def finish: .object;
