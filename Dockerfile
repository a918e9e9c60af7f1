FROM python:3.14-slim-bookworm

RUN useradd --create-home --uid 10001 memory \
    && install --directory --owner memory /data /models
WORKDIR /app

COPY constraints.txt ./
# PyPI's Linux build of torch brings gigabytes of CUDA, and it only converts the models.
RUN pip install --no-cache-dir --constraint constraints.txt \
    --extra-index-url https://download.pytorch.org/whl/cpu torch
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY anonymization anonymization
COPY memory_service memory_service
COPY workers workers
RUN pip install --no-cache-dir --constraint constraints.txt .

USER memory
ENV SUPPORT_MEMORY_HOST=0.0.0.0 \
    SUPPORT_MEMORY_DATA_DIR=/data \
    SUPPORT_MEMORY_CACHE_DIR=/models \
    HF_HOME=/models/huggingface
EXPOSE 8000
ENTRYPOINT ["support-memory"]
CMD ["serve"]
