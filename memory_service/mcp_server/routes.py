from fastapi import APIRouter, Response

router = APIRouter()


# Without sessions there is no stream to GET and nothing to DELETE.
@router.post("/mcp", include_in_schema=False)
def serve_mcp() -> Response:
    # The SDK is slow to import, and many services never need it. A plain function runs in a thread.
    from memory_service.mcp_server.server import McpResponse

    return McpResponse()
