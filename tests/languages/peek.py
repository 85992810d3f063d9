for _ in range(5):
    input()
print("F", flush=True)
print(".." if input() == "1" else ".X")
