# Installs CodeGraph with its own Node, on Windows 10 or later. Usage: install.ps1 [-Uninstall]
#   CODEGRAPH_DOWNLOAD_URL  the URL or folder that holds the archives and their checksums
#   CODEGRAPH_INSTALL_DIR   where codegraph-pilot\ goes (default: %LOCALAPPDATA%\Programs)
param([switch]$Uninstall)

# In a block of its own, so that `irm ... | iex` leaves the caller's settings alone.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # The release workflow fills this in.
  $RELEASE_URL=''

  $parent = if ($env:CODEGRAPH_INSTALL_DIR) { $env:CODEGRAPH_INSTALL_DIR } else { Join-Path $env:LOCALAPPDATA 'Programs' }
  $parent = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($parent)
  $folder = Join-Path $parent 'codegraph-pilot'
  $bin = Join-Path $folder 'bin'

  # Through the registry, since .NET would expand every %VARIABLE% in the user's PATH for good.
  function Set-OnPath([bool]$wanted) {
    if ($env:OS -ne 'Windows_NT') { return }
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $entries = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
    if (($entries -contains $bin) -eq $wanted) { return }
    $entries = if ($wanted) { $entries + $bin } else { $entries | Where-Object { $_ -ne $bin } }
    $key.SetValue('Path', ($entries -join ';'), 'ExpandString')
    # Removing a variable that was never set makes Windows announce the change.
    [Environment]::SetEnvironmentVariable('CODEGRAPH_PATH_CHANGED', $null, 'User')
  }

  if ((Test-Path -LiteralPath $folder) -and -not (Test-Path -LiteralPath (Join-Path $folder 'runtime/node.exe'))) {
    throw "$folder was not made by this script. Move it, or set CODEGRAPH_INSTALL_DIR."
  }
  if ($Uninstall) {
    if (Test-Path -LiteralPath $folder) { Remove-Item -LiteralPath $folder -Recurse -Force }
    Set-OnPath $false
    Write-Output "Removed $folder."
    return
  }

  $from = if ($env:CODEGRAPH_DOWNLOAD_URL) { $env:CODEGRAPH_DOWNLOAD_URL.TrimEnd('/') } else { $RELEASE_URL }
  if (-not $from) { throw 'Set CODEGRAPH_DOWNLOAD_URL to the URL or folder that holds the archives.' }
  if ($from -notmatch '^https?://') { $from = Convert-Path -LiteralPath $from }
  $processor = if ($env:PROCESSOR_ARCHITECTURE -eq 'ARM64') { 'arm64' } else { 'x64' }
  $name = "codegraph-pilot-win32-$processor.tar.gz"
  $work = Join-Path $parent ".codegraph-pilot.$([IO.Path]::GetRandomFileName())"
  $earlier = Join-Path $work 'earlier'
  New-Item -ItemType Directory -Path $work -Force | Out-Null
  Push-Location -LiteralPath $work
  try {
    foreach ($file in "$name.sha256", $name) {
      if ($from -match '^https?://') {
        Invoke-WebRequest -UseBasicParsing -Uri "$from/$file" -OutFile $file
      } else {
        Copy-Item -LiteralPath (Join-Path $from $file) -Destination $work
      }
    }
    $expected = (Get-Content -LiteralPath "$name.sha256" -TotalCount 1) -replace '\s.*'
    if ($expected -ne (Get-FileHash -LiteralPath $name -Algorithm SHA256).Hash) {
      throw "$name does not match its checksum. Nothing was installed."
    }
    tar -xzf $name
    if ($LASTEXITCODE -ne 0) { throw "$name could not be unpacked." }
    $unpacked = Join-Path $work 'codegraph-pilot'
    $version = & (Join-Path $unpacked 'runtime/node.exe') (Join-Path $unpacked 'dist/codegraph.js') --version
    if ($LASTEXITCODE -ne 0) { throw "The archive's Node does not run here. Install with this system's Node instead." }

    if (Test-Path -LiteralPath $folder) {
      try { [IO.Directory]::Move($folder, $earlier) } catch { throw "$folder is in use. Close the clients that run CodeGraph." }
    }
    [IO.Directory]::Move($unpacked, $folder)
    Set-OnPath $true
    Write-Output "Installed CodeGraph $version in $folder."
    Write-Output "Next, in a new terminal: 'codegraph install', then 'codegraph init' in a project."
  } finally {
    Pop-Location
    if ((Test-Path -LiteralPath $earlier) -and -not (Test-Path -LiteralPath $folder)) { [IO.Directory]::Move($earlier, $folder) }
    Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
  }
}
