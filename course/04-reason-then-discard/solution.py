import re


def build_reasoning_prompt(question, answer):
    return (
        f"Question: {question}\nAnswer: {answer}\n\n"
        "Work the question out in <thinking></thinking> tags. "
        "Then put correct or incorrect in <verdict></verdict> tags."
    )


def discard_thinking(reply):
    rest = re.sub(r"<thinking>.*?</thinking>", "", reply, flags=re.DOTALL)
    return rest.partition("<thinking>")[0]


def make_record(case_id, reply):
    return {"id": case_id, "verdict": parse_verdict(discard_thinking(reply))}


def parse_verdict(reply):
    """From exercise 3."""
    found = re.findall(r"<verdict>(.*?)</verdict>", reply, re.DOTALL)
    label = found[0].strip().lower() if len(found) == 1 else ""
    return label if label in ("correct", "incorrect") else "error"


SAMPLE_REPLY = """<thinking>
Split 24 into 20 and 4. 17 x 20 is 340, and 17 x 4 is 58.
Together they make 398, which matches the answer exactly.
</thinking>
<verdict>correct</verdict>"""

LIVE = False

if __name__ == "__main__":
    prompt = build_reasoning_prompt("What is 17 x 24?", "398")
    print(prompt, "\n")

    if LIVE:
        reply = call_model(prompt, max_tokens=200)
    else:
        reply = SAMPLE_REPLY
        print(f"Sample reply:\n{reply}\n")

    print("Stored:", make_record("sum-1", reply))
    print("Python says that 17 x 24 is", 17 * 24)
