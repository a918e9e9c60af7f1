// A support agent with memory. In a real app, take the customer from the signed-in session,
// never from the URL, and keep open tickets in your database.
import express, { type ErrorRequestHandler } from "express";
import Groq from "groq-sdk";
import { Client, type Message, SupportMemoryError } from "support-memory-client";

const {
  SUPPORT_MEMORY_URL = "http://127.0.0.1:8000",
  SUPPORT_MEMORY_KEY = "",
  GROQ_MODEL = "openai/gpt-oss-120b",
  PORT = "3000",
} = process.env;
const INSTRUCTIONS = "You are a support agent. Be brief, and don't ask for what you already know.";

const memory = new Client(SUPPORT_MEMORY_URL, { key: SUPPORT_MEMORY_KEY });
const groq = new Groq();
const openTickets = new Map<string, Message[]>();
const app = express().use(express.json());

app.post("/customers/:customer/tickets/:ticket/messages", async (request, response) => {
  const { customer, ticket } = request.params;
  const text: unknown = request.body?.text;
  if (typeof text !== "string" || !text.trim()) {
    response.status(400).json({ error: "Send the customer's message as `text`." });
    return;
  }
  const key = JSON.stringify([customer, ticket]);
  const earlier = openTickets.get(key) ?? [];
  const question: Message = { role: "customer", text };

  const recent = earlier.slice(-4).map((message) => message.text);
  const { context } = await memory.context(customer, text, { recent });
  const reply = await answer(context, [...earlier, question]);

  // Read again: another message may have arrived while the model was answering.
  const messages = openTickets.get(key) ?? [];
  openTickets.set(key, [...messages, question, { role: "agent", text: reply }]);
  response.json({ reply });
});

app.post("/customers/:customer/tickets/:ticket/close", async (request, response) => {
  const { customer, ticket } = request.params;
  const key = JSON.stringify([customer, ticket]);
  const messages = openTickets.get(key);
  if (!messages) {
    response.status(404).json({ error: "No such ticket is open." });
    return;
  }
  const receipt = await memory.submitTicket({
    id: ticket,
    // The name and e-mail help the anonymizer most.
    customer: { id: customer, name: request.body?.name, email: request.body?.email },
    outcome: request.body?.outcome,
    messages,
  });
  openTickets.delete(key);
  response.status(202).json(receipt);
});

async function answer(context: string, messages: Message[]): Promise<string> {
  const completion = await groq.chat.completions.create({
    model: GROQ_MODEL,
    messages: [
      { role: "system", content: `${INSTRUCTIONS}\n\n${context}` },
      ...messages.map(({ role, text }) => ({
        role: role === "customer" ? ("user" as const) : ("assistant" as const),
        content: text,
      })),
    ],
  });
  return completion.choices[0].message.content ?? "";
}

const reportOutage: ErrorRequestHandler = (error, _request, response, next) => {
  if (!(error instanceof SupportMemoryError || error instanceof Groq.APIError)) return next(error);
  response.status(502).json({ error: error.message });
};

app.use(reportOutage).listen(Number(PORT), "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${PORT}`);
});
