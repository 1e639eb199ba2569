def spot_check(verdicts, labels):
    ids = sorted(verdicts.keys() & labels.keys())
    agreed = sum(verdicts[i] == labels[i] for i in ids)
    return {
        "agreement": round(agreed / len(ids), 4) if ids else None,
        "false_passes": [i for i in ids if verdicts[i] and not labels[i]],
    }


def family(model):
    return model.split("-")[0].lower()


def pick_judge(author, candidates):
    for candidate in candidates:
        if family(candidate) != family(author):
            return candidate
    return None


def is_sliding(pass_rates, floor, nights=3):
    recent = pass_rates[-nights:]
    return len(recent) == nights and all(rate < floor for rate in recent)


CLAIMS = {
    "week": "A week has seven days.",
    "water": "Ice is frozen water.",
    "sum": "17 x 24 is 398.",
    "capital": "Sydney is the capital of Australia.",
}
LABELS = {"week": True, "water": True, "sum": False, "capital": False}
SAMPLE_VERDICTS = {"week": True, "water": True, "sum": True, "capital": False}


def live_verdicts():
    verdicts = {}
    for case_id, claim in CLAIMS.items():
        reply = call_model(f"{claim} Is that true? Say Yes or No.", max_tokens=3)
        word = reply.strip().lower()
        if word.startswith(("yes", "no")):  # Anything else is a grading error.
            verdicts[case_id] = word.startswith("yes")
    return verdicts


LIVE = False

if __name__ == "__main__":
    if LIVE:
        print(spot_check(live_verdicts(), LABELS))
    else:
        print("Sample judge:", spot_check(SAMPLE_VERDICTS, LABELS))

    print("Judge:", pick_judge("Llama-3B", ["llama-70B", "Qwen-4B"]))

    for rates in ([0.92, 0.90, 0.94, 0.78], [0.92, 0.84, 0.82, 0.80]):
        print(rates, "sliding:", is_sliding(rates, floor=0.85))
