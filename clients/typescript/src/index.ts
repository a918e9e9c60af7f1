import type { components } from "./schema.js";
import { type Id, Sender } from "./sender.js";

export { ApiError, type Fault, SupportMemoryError, Unreachable } from "./errors.js";
export type { Id, Options } from "./sender.js";

/** Every request and answer, by its name in the OpenAPI schema. */
export type Schemas = components["schemas"];
export type Context = Schemas["Context"];
export type Fact = Schemas["Fact"];
export type Message = Schemas["Message"];
export type Ticket = Schemas["Ticket"];

type Rest<Name extends keyof Schemas, Given extends keyof Schemas[Name]> = Omit<
  Schemas[Name],
  Given
>;

export class Client extends Sender {
  /** What an agent should know before it answers this message, with sources. */
  context(
    customerId: Id,
    message: string,
    options: Rest<"ContextRequest", "customer_id" | "message"> = {},
  ): Promise<Context> {
    const body = { ...options, customer_id: customerId, message };
    return this.send("post", "/v1/context", { body });
  }

  /** Hand over a finished ticket. Sending its id again replaces it. */
  submitTicket(ticket: Ticket): Promise<Schemas["Receipt"]> {
    return this.send("post", "/v1/tickets", { body: ticket });
  }

  /** Hand over a ticket, and wait up to two minutes for it to end. Check its `status`. */
  submitAndWait(ticket: Ticket): Promise<Schemas["TicketReport"]> {
    const call = { body: ticket, query: "?wait=true", slow: true };
    return this.send("post", "/v1/tickets", call) as Promise<Schemas["TicketReport"]>;
  }

  /** Backfill up to 1,000 tickets. All are stored or, on any error, none. */
  async submitBatch(tickets: Ticket[]): Promise<Schemas["Receipt"][]> {
    const call = { body: { tickets }, slow: true };
    return (await this.send("post", "/v1/tickets/batch", call)).tickets;
  }

  /** A ticket's status, and what was learned from it. */
  ticket(ticketId: Id): Promise<Schemas["TicketReport"]> {
    return this.send("get", "/v1/tickets/{ticket_id}", { ids: [ticketId] });
  }

  /** Queue a failed ticket again. */
  retryTicket(ticketId: Id): Promise<Schemas["Receipt"]> {
    const call = { ids: [ticketId], repeatable: false };
    return this.send("post", "/v1/tickets/{ticket_id}/retry", call);
  }

  /** Remove a ticket and what came from it. */
  deleteTicket(ticketId: Id): Promise<Schemas["Deleted"]> {
    const call = { ids: [ticketId], repeatable: false, slow: true };
    return this.send("delete", "/v1/tickets/{ticket_id}", call);
  }

  /** How many tickets are in each status. */
  stats(): Promise<Schemas["Stats"]> {
    return this.send("get", "/v1/stats");
  }

  /** A customer's current facts. `history` adds those that no longer hold. */
  async facts(customerId: Id, { history = false } = {}): Promise<Fact[]> {
    const call = { ids: [customerId], query: `?history=${history}` };
    return (await this.send("get", "/v1/customers/{customer_id}", call)).facts;
  }

  /** Remember one fact. Adding the same text again changes nothing. */
  addFact(customerId: Id, text: string): Promise<Fact> {
    const call = { ids: [customerId], body: { text } };
    return this.send("post", "/v1/customers/{customer_id}/facts", call);
  }

  /** Replace a current fact's text. */
  correctFact(customerId: Id, factId: string, text: string): Promise<Fact> {
    const call = { ids: [customerId, factId], body: { text }, repeatable: false };
    return this.send("put", "/v1/customers/{customer_id}/facts/{fact_id}", call);
  }

  /** Delete a fact. Only a newer ticket that states it again brings it back. */
  deleteFact(customerId: Id, factId: string): Promise<Schemas["Deleted"]> {
    const call = { ids: [customerId, factId], repeatable: false };
    return this.send("delete", "/v1/customers/{customer_id}/facts/{fact_id}", call);
  }

  /** Search one customer's facts and past messages, best first. */
  async search(
    customerId: Id,
    query: string,
    options: Rest<"SearchRequest", "query"> = {},
  ): Promise<Schemas["SearchResult"][]> {
    const call = { ids: [customerId], body: { ...options, query } };
    return (await this.send("post", "/v1/customers/{customer_id}/search", call)).results;
  }

  /** Everything stored on a customer. */
  exportCustomer(customerId: Id): Promise<Record<string, unknown>> {
    const call = { ids: [customerId], slow: true };
    return this.send("get", "/v1/customers/{customer_id}/export", call);
  }

  /** Erase a customer, and what the global store had from them alone. */
  eraseCustomer(customerId: Id): Promise<Schemas["Deleted"]> {
    return this.send("delete", "/v1/customers/{customer_id}", { ids: [customerId], slow: true });
  }

  /** Published fixes, best first. */
  async searchResolutions(
    query: string,
    options: Rest<"ResolutionQuery", "query"> = {},
  ): Promise<Schemas["ResolutionResult"][]> {
    const body = { ...options, query };
    return (await this.send("post", "/v1/resolutions/search", { body })).results;
  }

  /** Say whether a fix helped. A customer has one voice on each fix, and may change it. */
  giveFeedback(
    resolutionId: string,
    customerId: Id,
    feedback: Rest<"Feedback", "customer_id">,
  ): Promise<Schemas["FeedbackReceipt"]> {
    const call = { ids: [resolutionId], body: { ...feedback, customer_id: customerId } };
    return this.send("post", "/v1/resolutions/{resolution_id}/feedback", call);
  }

  /** Scrub a text as a resolution would be. Nothing is stored. */
  anonymize(
    text: string,
    options: Rest<"AnonymizeRequest", "text"> = {},
  ): Promise<Schemas["Anonymized"]> {
    return this.send("post", "/v1/anonymize", { body: { ...options, text }, slow: true });
  }

  /** Prune spent tool results from OpenAI chat messages, under a policy for each tool. */
  window(
    messages: Schemas["ChatMessage"][],
    options: Rest<"WindowRequest", "messages"> = {},
  ): Promise<Schemas["WindowAnswer"]> {
    return this.send("post", "/v1/window", { body: { ...options, messages } });
  }

  /** A customer's conversation records, newest first. */
  async conversations(customerId: Id): Promise<Schemas["Conversation"][]> {
    const path = "/v1/customers/{customer_id}/conversations";
    return (await this.send("get", path, { ids: [customerId] })).conversations;
  }

  /** Report how a conversation ended. What is left out keeps its value. */
  reportOutcome(
    conversationId: string,
    customerId: Id,
    report: Rest<"OutcomeReport", "customer_id">,
  ): Promise<Schemas["Conversation"]> {
    const call = { ids: [conversationId], body: { ...report, customer_id: customerId } };
    return this.send("post", "/v1/conversations/{conversation_id}/outcome", call);
  }
}
