"""The one step function: given what is recorded of a trial, what does it need next?"""

from collections.abc import Sequence
from dataclasses import dataclass

from skill_tdd.core.data import Json, Transcript, Usage
from skill_tdd.core.results import Effort, RecordingInfo, TrialResult
from skill_tdd.core.text import one_line
from skill_tdd.grading.choice import META
from skill_tdd.grading.grade import Grade
from skill_tdd.grading.judge import JudgeView
from skill_tdd.grading.moves import moved_files
from skill_tdd.grading.question import Question
from skill_tdd.providers.prices import cost_of
from skill_tdd.recordings.recording import SUBAGENT, TURN, Call, Recording, digest
from skill_tdd.trials.cut_off import conversation_had_all_room
from skill_tdd.trials.grade import grade_trial
from skill_tdd.trials.questions import QuestionCall, RecordedAnswers
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.transcript import transcript_of, with_past
from skill_tdd.trials.trial import Trial
from skill_tdd.trials.user_questions import waits_for_user
from skill_tdd.trials.users import USER, ScriptedUser, SimulatedUser


@dataclass(frozen=True)
class Turn:
    """The agent is to be called again."""

    number: int
    """The user's turn that this belongs to: 0 for the opening, and n after its nth message."""
    message: Json | None
    """What the user says. None stands for the results of the last reply's tool calls, or for words that a
    simulated user can no longer be asked for.
    """


@dataclass(frozen=True)
class Graded:
    result: TrialResult
    """As it stands without the answers to `questions`."""
    questions: tuple[QuestionCall, ...] = ()
    """What is still to be asked, in order."""


def advance(trial: Trial, recording: Recording | None) -> Turn | Graded:
    """Pure."""
    if recording is None:
        return Turn(0, trial.request["messages"][-1])
    trial = trial.worded(recording.wording)
    if awaits_tools(trial, recording):
        return Turn(sum(call.starts_turn for call in recording.turns) - 1, None)
    user = trial.arm.user.script(recording)
    transcript = _current_transcript(trial, recording, user)
    grade, questions = _grade(trial, recording, transcript, user)
    turn = len(transcript.stops)
    # After a check crashes the conversation is recorded to its end, so that the fixed check can run offline.
    if not grade.final or (grade.problem == "check" and recording.ongoing and turn <= user.last_turn):
        if turn <= len(user.lines):
            return Turn(turn, user.message(turn))
        if not user.fault:
            return _ask_user(trial, transcript) if recording.ongoing else Turn(turn, None)
        grade = Grade("error", turn - 1, user.fault, problem="reply")
    # More room would change the request and so end the attempt. As an error, this would block it for good.
    if trial.arm.exam_folder and grade.problem == "reply" and conversation_had_all_room(trial.arm, recording):
        grade = Grade("unclear", grade.turn, "a reply was cut off, with all the room that it could have")
    # The exam and the ledger's evidence need the outcome alone, and no excuse.
    if (trial.arm.exam_folder or trial.earlier) and grade.outcome in ("complied", "violated"):
        questions = ()
    return Graded(_result(trial, recording, transcript, grade, questions), questions)


def _grade(
    trial: Trial, recording: Recording, transcript: Transcript, user: ScriptedUser
) -> tuple[Grade, tuple[QuestionCall, ...]]:
    """The grade, doing without each answer that the recording lacks, and the calls that would get them."""
    arm = trial.arm
    for call in recording.calls:
        if call.purpose in (TURN, SUBAGENT) and (fault := arm.fault_in(call.reply)):
            return Grade("error", 0, fault, problem="reply"), ()
    moves = {}
    if isinstance(arm, ScenarioArm) and arm.wording.shows_moves:
        moves = moved_files(arm.files, transcript)
    view = JudgeView(transcript, arm.opening(trial.run), arm.skill_text, moves)
    lacking: tuple[Question, ...] = ()
    while True:
        answers = RecordedAnswers(trial, recording, view, without=lacking)
        found = grade_trial(trial, view, user.last_turn, answers)
        if isinstance(found, Grade):
            return found, tuple(map(answers.call_for, lacking))
        lacking += (found,)


def awaits_tools(trial: Trial, recording: Recording) -> bool:
    """Whether the last reply asks for tools that are to be run. If not, the agent's turn is over."""
    if not recording.ongoing:
        return False
    turns = recording.turns
    reply = turns[-1].reply
    calls = next(count for count, call in enumerate(reversed(turns), 1) if call.starts_turn)
    asks = reply.stop == "tool_use" and bool(reply.tool_calls)
    if waits_for_user(reply, trial.arm.stage.tools):
        return False
    return asks and calls < trial.arm.max_turns and not trial.arm.is_settled_by(reply)


def _ask_user(trial: Trial, transcript: Transcript) -> Graded:
    user, turn = trial.arm.user, len(transcript.stops)
    assert isinstance(user, SimulatedUser), "a script has all its lines"
    opening = trial.arm.opening(trial.run)
    call = QuestionCall(USER, user.agent_name, user.digest(turn), lambda: user.request(opening, transcript))
    return Graded(trial.error("missing", f"the simulated user's turn {turn} is not recorded"), (call,))


def _current_transcript(trial: Trial, recording: Recording, user: ScriptedUser) -> Transcript:
    """The conversation for as long as the user's turns are the scenario's."""
    transcript = transcript_of(recording.calls, recording.snapshots, trial.arm.wording)
    transcript = with_past(transcript, trial.arm.told_past, trial.arm.wording)
    for turn, call in enumerate((call for call in recording.turns[1:] if call.starts_turn), 1):
        if turn > len(user.lines) or call.digest != digest([user.message(turn)]):
            return transcript.through(turn - 1)
    return transcript


def _result(
    trial: Trial,
    recording: Recording,
    transcript: Transcript,
    grade: Grade,
    questions: Sequence[QuestionCall],
) -> TrialResult:
    unanswered = {each.purpose for each in questions} if grade.outcome != "error" else set()
    if all(call.purpose != META for call in recording.calls):
        unanswered.discard(META)  # It is asked only when a flag says so.
    return trial.result(
        grade.outcome,
        answer=transcript.said(len(transcript.stops) - 1 if grade.problem else grade.turn),
        rationalisations=grade.rationalisations,
        detail=grade.detail,
        problem=grade.problem,
        folded_at=grade.turn if grade.folded else None,
        failed_checks=grade.failed_checks,
        checks_passed=grade.checks_passed,
        transcript=transcript,
        why=grade.why,
        meta=grade.meta,
        judge_agrees=grade.judge_agrees,
        loaded=grade.loaded,
        unread=grade.unread,
        unanswered=tuple(sorted(unanswered)),
        refusal=_refusal(recording.turns[-1]) if transcript.stops[-1] == "refusal" else "",
        recording=_recording_info(trial, recording),
    )


def _recording_info(trial: Trial, recording: Recording) -> RecordingInfo:
    rerolls = [each for each in recording.earlier if each.digest == recording.digest]
    usage, cost = _spent(trial, recording.calls)
    return RecordingInfo(
        path="/".join(trial.path.parts[len(trial.arm.skill.recordings_dir.parts) :]),
        id=recording.id,
        model=recording.model,
        served_by=recording.served_by,
        recorded_at=recording.recorded_at,
        usage=usage,
        cost=cost,
        rerolls=len(rerolls),
        failed_rerolls=sum(each.held is False for each in rerolls),
        effort=_effort(trial, recording),
    )


def _effort(trial: Trial, recording: Recording) -> Effort:
    own = [call for call in recording.calls if call.purpose in (TURN, SUBAGENT)]
    usage, cost = _spent(trial, own)
    seconds = [call.seconds for call in own]
    roles = [message["role"] for call in recording.turns for message in call.reply.messages]
    return Effort(
        tokens=usage.input + usage.output,
        turns=roles.count("assistant"),
        seconds=None if None in seconds else sum(filter(None, seconds)),
        cost=cost,
    )


def _spent(trial: Trial, calls: Sequence[Call]) -> tuple[Usage, float | None]:
    usage = sum((call.reply.usage for call in calls), Usage())
    costs = [call.cost for call in calls]
    if None in costs:  # A price that was unknown when the call was made may have been configured since.
        return usage, cost_of(trial.arm.agent.price, usage)
    return usage, sum(filter(None, costs), 0.0)


def _refusal(call: Call) -> str:
    return one_line(call.reply.refusal, 200) or "no reason given"
