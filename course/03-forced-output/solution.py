import re


def build_verdict_prompt(question, answer):
    return (
        f"Question: {question}\nAnswer: {answer}\n\n"
        "Is the answer right? Reply with only <verdict>correct</verdict> "
        "or <verdict>incorrect</verdict>."
    )


def parse_verdict(reply):
    found = re.findall(r"<verdict>(.*?)</verdict>", reply, re.DOTALL)
    if len(found) != 1:
        return "error"
    label = found[0].strip().lower()
    return label if label in ("correct", "incorrect") else "error"


def summarise(verdicts):
    errors = verdicts.count("error")
    graded = len(verdicts) - errors
    rate = round(verdicts.count("correct") / graded, 4) if graded else None
    return {"graded": graded, "errors": errors, "pass_rate": rate}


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
