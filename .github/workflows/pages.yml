# Publishes the page. The repository's Pages source must be set to GitHub Actions.
name: pages

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: scripts/build-web
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/web
      - id: deploy
        uses: actions/deploy-pages@v5
