"""Replies with memory: prune, pick the agent, ask the model, and record what it cost."""

import logging
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from functools import cache

from anyio import CancelScope
from anyio.to_thread import run_sync

from memory_service.conversations.masking import ContextMasker
from memory_service.conversations.messages import Json, prompt_tokens, text_of
from memory_service.conversations.provider import Provider
from memory_service.conversations.records import Spending, Thread
from memory_service.conversations.relay import Relay
from memory_service.conversations.reply import Remember, Reply
from memory_service.conversations.schemas import CompletionRequest, WindowAnswer, WindowRequest
from memory_service.conversations.team import Team, load_team
from memory_service.conversations.window import build_window
from memory_service.errors import Unavailable
from memory_service.fields import MAX_TEXT_CHARACTERS
from memory_service.ledger.database import Ledger
from memory_service.llm import llm_endpoint
from memory_service.recall.schemas import Context, ContextRequest
from memory_service.recall.service import Recall
from memory_service.settings import Settings

logger = logging.getLogger(__name__)

_RECENT_TURNS = 4
_NO_LLM = (
    "No LLM is configured. Set GROQ_API_KEY, or SUPPORT_MEMORY_LLM_URL for another"
    " OpenAI-compatible server, and restart the service."
)


@dataclass
class _Stopwatch:
    began: float = field(default_factory=time.perf_counter)
    first_token_ms: float | None = None

    def token_came(self) -> None:
        if self.first_token_ms is None:
            self.first_token_ms = (time.perf_counter() - self.began) * 1000


class Chat:
    def __init__(
        self, team: Team, provider: Provider | None, ledger: Ledger, recall: Recall
    ) -> None:
        self._team = team
        self._provider = provider
        self._ledger = ledger
        self._recall = recall
        self._masker = ContextMasker()

    @property
    def has_llm(self) -> bool:
        return self._provider is not None

    def window(self, request: WindowRequest) -> WindowAnswer:
        window = build_window(request.messages, self._team, request.tools)
        count = self._recall.tokens.count
        return WindowAnswer(
            messages=window.messages,
            agent=window.agent,
            tokens=prompt_tokens(window.messages, [], count),
            tokens_saved=window.tokens_saved(count),
        )

    async def complete(self, request: CompletionRequest, thread: Thread) -> Json:
        provider, relay, watch = self._llm(), self._relay(), _Stopwatch()
        async with self._replying(request, thread, watch) as (reply, body):
            while True:
                completion = await provider.complete(body)
                relay.add_usage(completion.get("usage"))
                calls = reply.take(completion["choices"][0]["message"].get("tool_calls") or [])
                if calls is not None:
                    watch.token_came()
                    return relay.whole(completion, calls)
                body = await run_sync(reply.ask, provider.model)

    async def stream(self, request: CompletionRequest, thread: Thread) -> AsyncGenerator[Json]:
        provider, relay, watch = self._llm(), self._relay(), _Stopwatch()
        options = request.stream_options
        extra = {"stream_options": options.model_dump(exclude_none=True)} if options else {}
        async with self._replying(request, thread, watch) as (reply, body):
            while True:
                async with aclosing(provider.stream(body | extra)) as chunks:
                    async for chunk in chunks:
                        if passed := relay.pass_on(chunk):
                            watch.token_came()
                            yield passed
                if (calls := reply.take(relay.end_call())) is not None:
                    break
                body = await run_sync(reply.ask, provider.model)
            watch.token_came()
            if calls:
                yield relay.hand_out(calls)
        # The record is in the ledger by now, so the caller's next request will find it.
        for chunk in relay.closing(include_usage=bool(options and options.include_usage)):
            yield chunk

    async def answer(
        self, question: ContextRequest, *, instructions: str = "", max_tokens: int | None = None
    ) -> tuple[Json, Context]:
        """One completion from a customer's memory, and that memory. No team and no record."""
        provider = self._llm()
        context, memory = await run_sync(self._masked_context, question)
        messages = [{"role": "system", "content": text} for text in (instructions, memory) if text]
        messages.append({"role": "user", "content": question.message})
        limit = {"max_completion_tokens": max_tokens} if max_tokens else {}
        body = {"model": provider.model, "messages": messages, **limit}
        return await provider.complete(body), context

    async def aclose(self) -> None:
        if self._provider:
            await self._provider.aclose()

    def _llm(self) -> Provider:
        if self._provider is None:
            raise Unavailable(_NO_LLM)
        return self._provider

    def _relay(self) -> Relay:
        return Relay(hide_reasoning=bool(self._team.agents))

    @asynccontextmanager
    async def _replying(
        self, request: CompletionRequest, thread: Thread, watch: _Stopwatch
    ) -> AsyncIterator[tuple[Reply, Json]]:
        """A reply and its first model call. It is recorded if the caller got any of it."""
        reply, body = await run_sync(self._prepare, request, thread)
        try:
            yield reply, body
        finally:
            if watch.first_token_ms is not None:
                with CancelScope(shield=True):
                    await run_sync(self._record, reply, thread, watch.first_token_ms)

    def _prepare(self, request: CompletionRequest, thread: Thread) -> tuple[Reply, Json]:
        with self._ledger.read() as db:
            earlier = thread.resume(db)
        reply = Reply(request, self._team, self._memory_for(request), earlier)
        return reply, reply.ask(self._llm().model)

    def _memory_for(self, request: CompletionRequest) -> Remember:
        turns = [one for one in request.messages if one["role"] in ("user", "assistant")]
        while turns and turns[-1]["role"] != "user":
            turns.pop()
        texts = [text[:MAX_TEXT_CHARACTERS] for text in map(text_of, turns) if text] or [""]

        @cache
        def remember(knowledge: tuple[str, ...] | None) -> str:
            question = ContextRequest(
                customer_id=request.user,
                message=texts[-1],
                recent=texts[-1 - _RECENT_TURNS : -1],
                max_tokens=request.memory_tokens,
                # No ticket has an empty tag, so an agent without knowledge gets no resolutions.
                tags=None if knowledge is None else list(knowledge) or [""],
            )
            return self._masked_context(question)[1]

        return remember

    def _masked_context(self, question: ContextRequest) -> tuple[Context, str]:
        context = self._recall.context(question)
        return context, self._masker.mask(context.context)

    def _record(self, reply: Reply, thread: Thread, first_token_ms: float) -> None:
        sent, saved = reply.tokens(self._recall.tokens.count)
        spending = Spending(reply.model_calls, sent, saved, first_token_ms)
        window = reply.window
        try:
            with self._ledger.write() as db:
                thread.save(
                    db,
                    spending,
                    agent=window.agent,
                    handovers=window.handovers,
                    hidden=reply.hidden,
                )
        except Unavailable as error:
            # The reply is paid for. Without its record, an agent only has to hand over again.
            logger.warning("A reply went unrecorded: %s", error.detail)


def build_chat(settings: Settings, ledger: Ledger, recall: Recall) -> Chat:
    team = load_team(settings.team_file)
    endpoint = llm_endpoint(settings)
    return Chat(team, Provider(endpoint) if endpoint else None, ledger, recall)
