FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# tini reaps the processes that Chromium and git leave behind.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/dogear.cjs \
  && ln -s /app/dist/dogear.cjs /usr/local/bin/dogear \
  && install -d -o node -g node /data

USER node
WORKDIR /data
ENV DOGEAR_STORE_PATH=/data/store DOGEAR_CACHE_PATH=/data/models DOGEAR_HOST=0.0.0.0
VOLUME /data
EXPOSE 6280
ENTRYPOINT ["tini", "--", "dogear"]
CMD ["server", "--protocol", "http"]
