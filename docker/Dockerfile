# From the repository's root: docker build -f docker/Dockerfile --target cpu .
FROM python:3.11.11-slim-bookworm AS base
ENV PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    HF_HOME=/models/huggingface \
    DWELLMAP_CACHE_DIR=/models/compiled \
    DWELLMAP_DATA_DIR=/home/dwellmap/data \
    DWELLMAP_MONITOR_ADDRESS=0.0.0.0:9100
RUN useradd --create-home --uid 10001 dwellmap && install -d -o dwellmap /models
WORKDIR /source
COPY requirements.txt ./
# A first start downloads the backbones.
HEALTHCHECK --interval=15s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:9100/ready', timeout=8)"]
ENTRYPOINT ["dwellmap"]
CMD ["serve", "--host", "0.0.0.0"]

# PyPI's torch brings its own CUDA libraries, so the host needs only NVIDIA's driver and toolkit.
FROM base AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
RUN pip install --constraint requirements.txt torch
COPY . .
RUN pip install --constraint requirements.txt .
USER 10001
WORKDIR /home/dwellmap

FROM base AS cpu
RUN pip install --no-deps --constraint requirements.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN pip install --constraint requirements.txt .
USER 10001
WORKDIR /home/dwellmap
