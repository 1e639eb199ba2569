def build_verdict_prompt(question, answer):
    return "TODO: the prompt"


def parse_verdict(reply):
    # TODO: this is the tempting version. Run shows what is wrong with it.
    return "correct" if "correct" in reply else "incorrect"


def summarise(verdicts):
    return {"graded": 0, "errors": 0, "pass_rate": None}  # TODO


SAMPLE_REPLIES = [
    "<verdict>correct</verdict>",
    "Sydney is not the capital. <verdict> Incorrect </verdict>",
    "This is largely fine, though the dates look doubtful.",
    "<verdict>correct or incorrect</verdict>",
]

if __name__ == "__main__":
    from pocketjudge import aggregate, parse_judge_scores

    prompt = build_verdict_prompt("What is the capital of Australia?", "Sydney.")
    print(prompt, "\n")
    # print("call_model:", parse_verdict(call_model(prompt, max_tokens=40)))

    verdicts = [parse_verdict(reply) for reply in SAMPLE_REPLIES]
    for reply, verdict in zip(SAMPLE_REPLIES, verdicts, strict=True):
        print(f"Sample reply {reply!r} -> {verdict}")
    print(summarise(verdicts))

    scores = parse_judge_scores("score: 3/5, score: 4/5, score: 3/5")
    print("\nSample scores on a 1 to 5 scale:", scores)
    for threshold in (3, 4):
        print(f"  passing at {threshold}:", aggregate(scores, threshold))
