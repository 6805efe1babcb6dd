name: Foothold
description: Checks that each level of a 2D platformer can still be finished

inputs:
  game:
    description: The folder that has foothold.ini, or that file
    default: .
  arguments:
    description: More options for foothold check. Quotes keep spaces, and nothing is expanded.
    default: ''
  routes:
    description: The routes folder, as in foothold.ini. It is cached between runs; '' turns that off.
    default: routes
  out:
    description: The name of the report's folder and of its artifact. Each use in a run needs its own.
    default: foothold-out
  archive:
    description: The path of a Foothold archive. Without one, the action builds it and caches that.
    default: ''

outputs:
  status:
    description: 0 if all passed, 1 if something failed, 2 for a wrong call, 3 if something is unknown
    value: ${{ steps.check.outputs.status }}
  report-url:
    description: Where to download the report
    value: ${{ steps.report.outputs.artifact-url }}

runs:
  using: composite
  steps:
    - name: Name the caches
      id: plan
      shell: bash
      env:
        INPUT_GAME: ${{ inputs.game }}
        INPUT_OUT: ${{ inputs.out }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" plan

    - name: Restore Foothold
      id: built
      if: inputs.archive == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.build-path }}
        key: ${{ steps.plan.outputs.build-key }}

    - name: Install Foothold
      shell: bash
      env:
        INPUT_ARCHIVE: ${{ inputs.archive }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install

    # actions/cache would save only when the whole job passes.
    - name: Cache Foothold
      if: inputs.archive == '' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.build-path }}
        key: ${{ steps.plan.outputs.build-key }}

    - name: Restore the routes
      if: inputs.routes != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.routes-path }}
        key: ${{ steps.plan.outputs.routes-key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.plan.outputs.routes-key }}

    - name: Check the game
      id: check
      shell: bash
      env:
        INPUT_GAME: ${{ inputs.game }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_ROUTES: ${{ inputs.routes }}
        INPUT_OUT: ${{ inputs.out }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" check

    - name: Cache the routes
      if: ${{ !cancelled() && steps.check.outputs.has-routes == 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.routes-path }}
        key: ${{ steps.plan.outputs.routes-key }}${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the report
      id: report
      if: ${{ !cancelled() && steps.check.outputs.has-report == 'true' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.out }}
        path: ${{ inputs.out }}
        overwrite: true
        include-hidden-files: true

    - name: Link to the report
      if: ${{ !cancelled() && steps.report.outputs.artifact-url != '' }}
      shell: bash
      env:
        INPUT_OUT: ${{ inputs.out }}
        REPORT_URL: ${{ steps.report.outputs.artifact-url }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" link
