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

LIVE = False

if __name__ == "__main__":
    from pocketjudge import aggregate

    prompt = build_verdict_prompt("What is Australia's capital?", "Sydney.")
    print(prompt, "\n")

    if LIVE:
        print("Parsed:", parse_verdict(call_model(prompt, max_tokens=40)))
    else:
        for reply in SAMPLE_REPLIES:
            print(f"Sample {reply!r} -> {parse_verdict(reply)}")
        print(summarise([parse_verdict(r) for r in SAMPLE_REPLIES]))

        scores = [3, 4, 3]
        print("\nSample scores on a 1 to 5 scale:", scores)
        print("Passing at 3:", aggregate(scores, threshold=3))
        print("Passing at 4:", aggregate(scores, threshold=4))
