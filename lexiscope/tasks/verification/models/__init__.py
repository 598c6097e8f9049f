"""The models of truth, by the names that a config gives them.

A job reruns when the code that it imports changes. This listing's imports are exempt from that, so editing one model
reruns that model alone.
"""

from lexiscope.tasks.verification.model import VerificationModel
from lexiscope.tasks.verification.models.base_rate import BaseRate
from lexiscope.tasks.verification.models.cosine import WordingCosine
from lexiscope.tasks.verification.models.fused import FusedVerification
from lexiscope.tasks.verification.models.kernel import TwoStepKernel

MODELS: dict[str, VerificationModel] = {
    "base-rate": BaseRate(),
    "cosine": WordingCosine(),
    "kernel": TwoStepKernel(),
    "fused": FusedVerification(),
}
