"""Replies that were cut off, and whether asking again could end otherwise."""

from skill_tdd.project.config.model import Agent
from skill_tdd.providers.messages import new_request, reply_room
from skill_tdd.providers.room import rooms
from skill_tdd.recordings.recording import Call, Recording
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.questions import QuestionCall
from skill_tdd.trials.users import USER, SimulatedUser


def had_all_room(call: Call, agent: Agent) -> bool:
    """Whether the reply was cut off, and the agent has no more room to give today."""
    if call.reply.stop == "model_context_window_exceeded":
        return True
    if call.reply.stop != "max_tokens":
        return False
    request = new_request(agent, "")
    # An older call had just the room that its request names.
    had = call.room or reply_room(request | call.request)
    return had >= rooms(agent, request)[-1]


def conversation_had_all_room(arm: Arm, recording: Recording) -> bool:
    if had_all_room(recording.turns[-1], arm.agent):
        return True
    said = [call for call in recording.calls if call.purpose == USER]
    return bool(said) and isinstance(arm.user, SimulatedUser) and had_all_room(said[-1], arm.user.agent)


def is_given_up(arm: Arm, recording: Recording, question: QuestionCall) -> bool:
    """Whether its answer had all the room. The exam asks again even so, since it cannot end without one."""
    if arm.exam_folder:
        return False
    call = recording.answer(question.digest)
    return call is not None and had_all_room(call, arm.skill.project.agent(question.agent_name))
