"""Has a model read each page that the scanner hands over."""

from stoic import guest

while task := guest.a2a_recv():
    page = task["payload"]
    print(f"Entry {page['entry']}:", guest.infer(f"Say in one sentence what has changed:\n\n{page['text']}"))
