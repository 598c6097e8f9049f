"""The list of tasks, from which the config, the workflow, the report and the queries all follow."""

from lexiscope.tasks.association.task import AssociationTask
from lexiscope.tasks.attributes.task import AttributesTask
from lexiscope.tasks.base import Task
from lexiscope.tasks.norms.task import NormsTask
from lexiscope.tasks.ratings.task import RatingsTask
from lexiscope.tasks.verification.task import VerificationTask

TASKS: dict[str, Task] = {
    task.name: task
    for task in (
        NormsTask(),
        RatingsTask(),
        AssociationTask(),
        VerificationTask(),
        AttributesTask(),
    )
}
