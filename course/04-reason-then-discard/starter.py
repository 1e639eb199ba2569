import re


def build_reasoning_prompt(question, answer):
    return "TODO: the prompt"


def discard_thinking(reply):
    return reply  # TODO


def make_record(case_id, reply):
    return {"id": case_id, "reply": reply}  # TODO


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
