FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN node bin/task.mjs prepare && npm pack --pack-destination /tmp
WORKDIR /opt/runnel
RUN npm init --yes && npm pkg set --json allowScripts='{"deno": true}' && npm install /tmp/runnel-*.tgz

FROM node:24-bookworm-slim
# For the container runtime.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates python3 python3-pip \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node /data
COPY --from=build /opt/runnel /opt/runnel
ENV PATH=/opt/runnel/node_modules/.bin:$PATH RUNNEL_HOST=0.0.0.0 RUNNEL_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["runnel"]
CMD ["serve"]
