name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: bash .ci/run
      - run: npm run package
      - name: Point the installers at this release
        run: |
          mkdir release
          mv codegraph-pilot-*.tgz release/
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          for script in install.sh install.ps1; do
            sed "s|RELEASE_URL=''|RELEASE_URL='$url'|" "$script" > "release/$script"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: release/

  archive:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci --ignore-scripts && npm run build && node scripts/archive.mjs
      - if: runner.os != 'Windows'
        run: CODEGRAPH_DOWNLOAD_URL=release sh install.sh && ~/.local/bin/codegraph doctor
      - if: runner.os == 'Windows'
        shell: powershell
        env:
          CODEGRAPH_DOWNLOAD_URL: release
        run: |
          ./install.ps1
          & "$env:LOCALAPPDATA\Programs\codegraph-pilot\bin\codegraph.cmd" doctor
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: release/

  publish:
    needs: [package, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
