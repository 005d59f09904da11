# A Curfew worker. Temporal's native library needs glibc, so the base is not Alpine.
FROM node:22.22.0-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22.22.0-bookworm-slim
# That library checks a server's TLS certificate against the system's roots, which the slim image lacks.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# The link lets an agents file mounted anywhere under /app import 'curfew'.
RUN ln -s .. node_modules/curfew && install -d -o node -g node -m 700 .curfew
USER node
# With no shell or npm in between, SIGTERM reaches the worker.
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["worker"]
