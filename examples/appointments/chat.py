"""Book a repair in the terminal. This is a plain OpenAI tool loop: it knows of no agents."""

import argparse
import os
import sys

from openai import OpenAI

from examples.appointments import tools


def converse(client, customer_id, lines, show=print):
    """Answers each line of the customer's. Returns the messages."""
    messages = []
    for line in lines:
        messages.append({"role": "user", "content": line})
        while True:
            completion = client.chat.completions.create(
                model="default", user=customer_id, messages=messages, tools=[*tools.definitions()]
            )
            message = completion.choices[0].message
            messages.append(message.model_dump(exclude_none=True))
            if not message.tool_calls:
                break
            for call in message.tool_calls:
                show(f"  [{call.function.name} {call.function.arguments}]")
                result = tools.run(call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        show(f"Agent: {message.content}")
    return messages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--key", default=os.environ.get("SUPPORT_MEMORY_ADMIN_KEY"))
    parser.add_argument("--customer", default="u-17")
    options = parser.parse_args()
    if not options.key:
        parser.error("give --key, or set SUPPORT_MEMORY_ADMIN_KEY")
    print(f"Say what is broken. Serial numbers: {', '.join(tools.PRODUCT_IDS)}. Ctrl-D ends.")
    client = OpenAI(base_url=f"{options.url}/v1", api_key=options.key)
    converse(client, options.customer, filter(None, map(str.strip, sys.stdin)))


if __name__ == "__main__":
    main()
